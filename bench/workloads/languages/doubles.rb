# Floating point: the area of the Mandelbrot set.
def escapes(cx:double, cy:double)
  x = 0.0; y = 0.0
  for i = 0, i < 200, i++
    if x * x + y * y > 4 return 1 end
    next_x = x * x - y * y + cx
    y = 2 * x * y + cy
    x = next_x
  end
end

inside = 0
for row = 0, row < 1200, row++
  for column = 0, column < 1200, column++
    inside += !escapes(column / 480.0 - 2, row / 480.0 - 1.25)
  end
end
puts inside
