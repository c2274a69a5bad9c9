local ffi = require("ffi")

local function count_primes(limit)
  local struck, count = ffi.new("int[?]", limit), 0
  for i = 2, limit - 1 do
    if struck[i] == 0 then
      count = count + 1
      for j = i + i, limit - 1, i do struck[j] = 1 end
    end
  end
  return count
end

local function matrix(n, step)
  local rows = {}
  for i = 0, n - 1 do
    rows[i] = {}
    for j = 0, n - 1 do rows[i][j] = bit.band(i + j * step, 15) end
  end
  return rows
end

local function product_sum(a, b, n)
  local total = 0
  for i = 0, n - 1 do
    for j = 0, n - 1 do
      local sum = 0
      for k = 0, n - 1 do sum = sum + a[i][k] * b[k][j] end
      total = bit.bxor(total, sum + j)
    end
  end
  return total
end

local total = 0
for round = 0, 399 do total = total + count_primes(100000 + round) end
local a, b = matrix(201, 3), matrix(201, 5)
for round = 0, 19 do total = total + product_sum(a, b, 201 - round) end
print(total)
