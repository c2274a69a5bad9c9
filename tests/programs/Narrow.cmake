# The common programs that take a long, an address or an ELF record to have 64 bits, and so are not built for i686.
set(needs_64_bits address_ceiling address_space_probe claimed_space clocks_timers fp_rounding_flags
                  misaligned_access proc_self proc_views reserve_discard signal_masks task_family vdso_unwind)
