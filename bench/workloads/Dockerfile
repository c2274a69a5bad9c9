FROM debian
RUN apt-get update && apt-get install -y --no-install-recommends autotools-dev gcc libc6-dev make
RUN useradd --create-home builder
USER builder
WORKDIR /home/builder
COPY --chown=builder hello .
# hello's own config.guess is older than RISC-V.
RUN cp /usr/share/misc/config.* build-aux && ./configure && make && ./hello
