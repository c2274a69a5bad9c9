local function gcd(a, b)
  while b ~= 0 do a, b = b, a % b end
  return a
end

local function digit_sum(n)
  local sum = 0
  while n ~= 0 do sum, n = sum + n % 10, math.floor(n / 10) end
  return sum
end

local total = 0
for n = 1, 2999999 do total = (total + gcd(n, 720720)) % 1000003 end
for n = 1, 19999999 do total = total + digit_sum(n) end
print(total)
