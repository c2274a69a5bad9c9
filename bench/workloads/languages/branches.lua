local function steps(n)
  local count = 0
  while n ~= 1 do
    if bit.band(n, 1) == 1 then n = 3 * n + 1 else n = bit.rshift(n, 1) end
    count = count + 1
  end
  return count
end

local function sort(v, low, high)
  if low >= high then return end
  local pivot, i, j = v[bit.rshift(low + high, 1)], low, high
  while i <= j do
    while v[i] < pivot do i = i + 1 end
    while v[j] > pivot do j = j - 1 end
    if i <= j then
      v[i], v[j] = v[j], v[i]
      i, j = i + 1, j - 1
    end
  end
  sort(v, low, j)
  sort(v, i, high)
end

local total = 0
for round = 0, 7 do
  for n = 1, 99999 + round do total = total + steps(n) end
end
local v, seed = {}, 1
for i = 0, 1499999 do
  seed = bit.tobit(seed * 69069 + 1)
  v[i] = seed
end
sort(v, 0, 1499999)
print(total .. " " .. v[1000])
