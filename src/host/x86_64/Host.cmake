set(debian_architecture amd64)
