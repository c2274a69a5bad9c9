# Division by variables, in Euclid's algorithm, and by constants, in sums of digits.
def gcd(a, b)
  while b
    rest = a % b
    a = b
    b = rest
  end
  a
end

def digit_sum(n)
  sum = 0
  while n, n /= 10
    sum += n % 10
  end
  sum
end

total = 0
for n = 1, n < 3000000, n++
  total += gcd(n, 720720)
  total %= 1000003
end
for n = 1, n < 20000000, n++
  total += digit_sum(n)
end
puts total
