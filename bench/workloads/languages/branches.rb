# Branches that cannot be predicted: Collatz sequences, and sorting random numbers.
def steps(n)
  count = 0
  while n != 1, count++
    if n & 1
      n = 3 * n + 1
    else
      n = n / 2
    end
  end
  count
end

def sort(v, low, high)
  if low >= high return 0 end
  pivot = v[(low + high) / 2]
  i = low; j = high
  while i <= j
    while v[i] < pivot : i++
    while v[j] > pivot : j--
    if i <= j
      held = v[i]; v[i++] = v[j]; v[j--] = held
    end
  end
  sort(v, low, j)
  sort(v, i, high)
end

total = 0
for round = 0, round < 8, round++
  for n = 1, n < 100000 + round, n++
    total += steps(n)
  end
end
v = Array(1500000)
seed = 1
for i = 0, i < 1500000, i++
  v[i] = seed = seed * 69069 + 1
end
sort(v, 0, 1499999)
puts total, " ", v[1000]
