local function square(n) return n * n end

local count = 0
for c = 1, 1100 do
  for b = 1, c - 1 do
    for a = 1, b - 1 do
      if square(a) + square(b) == square(c) then count = count + bit.bxor(a, b) end
    end
  end
end
print(count)
