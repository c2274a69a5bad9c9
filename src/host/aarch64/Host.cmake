set(debian_architecture arm64)
