-- Makes LuaJIT record, link and flush many traces, and call back through generated code.
assert(jit.status(), "the JIT compiler is off")

for factor = 1, 600 do
  local sum = assert(load(([[
    local sum = 0
    for i = 1, 3000 do
      if i %% 3 == 0 then sum = sum + i * %d else sum = sum + 1 end
    end
    return sum]]):format(factor)))()
  assert(sum == factor * 1501500 + 2000)
  if factor % 250 == 0 then jit.flush() end
end

local ffi = require("ffi")
ffi.cdef("void qsort(void*, size_t, size_t, int (*)(const int*, const int*));")
local numbers = ffi.new("int[1009]")
for i = 0, 1008 do numbers[i] = i * 500 % 1009 end
ffi.C.qsort(numbers, 1009, 4, function(a, b) return a[0] - b[0] end)
for i = 0, 1008 do assert(numbers[i] == i) end
print("ok")
