local function escapes(cx, cy)
  local x, y = 0, 0
  for _ = 1, 200 do
    if x * x + y * y > 4 then return true end
    x, y = x * x - y * y + cx, 2 * x * y + cy
  end
  return false
end

local inside = 0
for row = 0, 1199 do
  for column = 0, 1199 do
    if not escapes(column / 480 - 2, row / 480 - 1.25) then inside = inside + 1 end
  end
end
print(inside)
