set(shared_backend flagless)
