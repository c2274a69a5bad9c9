# Compile time: an everyday mix of small functions, loops and output.
def swap(v, i, j)
  held = v[i]
  v[i] = v[j]
  v[j] = held
end

def sift_down(v, at, size)
  while 2 * at + 1 < size
    child = 2 * at + 1
    if child + 1 < size && v[child] < v[child + 1]
      child++
    end
    if v[at] >= v[child]
      break
    end
    swap(v, at, child)
    at = child
  end
end

def heap_sort(v, size)
  for i = size / 2 - 1, i >= 0, i--
    sift_down(v, i, size)
  end
  for i = size - 1, i > 0, i--
    swap(v, 0, i)
    sift_down(v, 0, i)
  end
end

def search(v, size, wanted)
  low = 0
  high = size
  while low < high
    middle = (low + high) / 2
    if v[middle] == wanted
      return middle
    elsif v[middle] < wanted
      low = middle + 1
    else
      high = middle
    end
  end
  0 - 1
end

def is_prime(n)
  for d = 2, d * d <= n, d++
    if n % d == 0
      return 0
    end
  end
  n > 1
end

def power(base, exponent, modulus)
  result = 1
  while exponent > 0
    if exponent & 1
      result = result * base % modulus
    end
    base = base * base % modulus
    exponent = exponent / 2
  end
  result
end

def show_bar(label, length)
  printf "%4d ", label
  for i = 0, i < length, i++
    output "*"
  end
  puts ""
end

size = 200
numbers = Array(size)
for i = 0, i < size, i++
  numbers[i] = power(7, i + 1, 997)
end
heap_sort(numbers, size)

counts = Array(10)
primes = 0
for i = 0, i < size, i++
  counts[numbers[i] / 100] += 1
  primes += is_prime(numbers[i])
end
for i = 0, i < 10, i++
  show_bar(100 * i, counts[i])
end
puts "primes: ", primes

place = search(numbers, size, 343)
if place < 0
  puts "343 is missing"
else
  puts "343 is at ", place
end
