# Indexing: a sieve that mostly stores, and a matrix product that mostly loads.
def count_primes(limit)
  struck = Array(limit)
  count = 0
  for i = 2, i < limit, i++
    if struck[i] next end
    count++
    for j = i + i, j < limit, j += i
      struck[j] = 1
    end
  end
  free(struck)
  count
end

def matrix(n, step)
  rows = Array(n)
  for i = 0, i < n, i++
    rows[i] = Array(n)
    for j = 0, j < n, j++
      rows[i][j] = (i + j * step) & 15
    end
  end
  rows
end

def product_sum(a, b, n)
  total = 0
  for i = 0, i < n, i++
    for j = 0, j < n, j++
      sum = 0
      for k = 0, k < n, k++
        sum += a[i][k] * b[k][j]
      end
      total ^= sum + j
    end
  end
  total
end

total = 0
for round = 0, round < 400, round++
  total += count_primes(100000 + round)
end
a = matrix(201, 3); b = matrix(201, 5)
for round = 0, round < 20, round++
  total += product_sum(a, b, 201 - round)
end
puts total
