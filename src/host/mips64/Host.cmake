set(debian_architecture mips64el)
set(shared_backend flagless)
# The C library cannot start a static program at any address, so it gets one near the top of the 40 bits.
set(static_link_options -static -Wl,-Ttext-segment=0xe000000000)
# QEMU's default processor lacks MSA, and faults on misaligned accesses. This one does neither.
set(second_processor Loongson-3A4000)
set(has_40_bit_addresses ON)
