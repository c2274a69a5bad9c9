# Nested loops of arithmetic that fits in registers, with a small function in the middle.
def square(n)
  n * n
end

count = 0
for c = 1, c <= 1100, c++
  for b = 1, b < c, b++
    for a = 1, a < b, a++
      if square(a) + square(b) == square(c)
        count += a ^ b
      end
    end
  end
end
puts count
