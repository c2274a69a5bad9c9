# Recursion with almost no work between the calls.
def fib(n)
  if n < 2 return n end
  fib(n - 1) + fib(n - 2)
end

def tak(x, y, z)
  if y >= x return z end
  tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y))
end

puts fib(39), " ", tak(30, 20, 10)
