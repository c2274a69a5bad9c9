set(debian_architecture loong64)
set(shared_backend flagless)
add_compile_options(-march=loongarch64)  # The compiler's default assumes LSX.
set(lacks_debian_kernel ON)
