#include "debug/descriptor_passing.h"

#include <array>

#include "support/system/system_call.h"

namespace transom::debug {
namespace {

struct Rights {
    size_t size = CMSG_LEN(sizeof(int));
    int level = SOL_SOCKET;
    int type = SCM_RIGHTS;
    int descriptor = -1;
};

// As the kernel orders the two. There is room for one descriptor only, and it closes any others.
struct Delivery {
    std::array<u8, sizeof(cmsghdr)> header{};
    ucred sender{};
    Rights rights;
};
static_assert(offsetof(Delivery, rights) == CMSG_SPACE(sizeof(ucred)));

msghdr message_with(void* control, size_t size) {
    msghdr message{};
    message.msg_control = control;
    message.msg_controllen = size;
    return message;
}

}  // namespace

// The kernel picks a name for it, which any process may send to.
DescriptorMailbox::DescriptorMailbox() : socket_(system_call(SYS_socket, AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
    const int enabled = 1;
    system_call(SYS_setsockopt, socket_.descriptor(), SOL_SOCKET, SO_PASSCRED, &enabled, sizeof enabled);
    system_call(SYS_bind, socket_.descriptor(), &address_, sizeof address_.sun_family);
    system_call(SYS_getsockname, socket_.descriptor(), &address_, &address_size_);
}

File DescriptorMailbox::take() const {
    // So that a stream of strangers' messages cannot keep the search going.
    system_call(SYS_shutdown, socket_.descriptor(), SHUT_RD);
    for (;;) {
        Delivery delivery;
        msghdr message = message_with(&delivery, offsetof(Delivery, rights) + delivery.rights.size);
        const i64 result = system_call(SYS_recvmsg, socket_.descriptor(), &message, MSG_DONTWAIT);
        if (result < 0 || message.msg_controllen == 0) return File();
        File descriptor(delivery.rights.descriptor);
        if (delivery.sender.pid == system_call(SYS_getpid)) return descriptor;
    }
}

void DescriptorMailbox::send(int descriptor) const {
    const File sender(system_call(SYS_socket, AF_UNIX, SOCK_DGRAM, 0));
    Rights rights{.descriptor = descriptor};
    const msghdr message = message_with(&rights, sizeof rights);
    if (system_call(SYS_connect, sender.descriptor(), &address_, address_size_) == 0)
        system_call(SYS_sendmsg, sender.descriptor(), &message, MSG_DONTWAIT);
}

}  // namespace transom::debug
