#include "debug/descriptor_passing.h"

#include "support/system/system_call.h"

namespace transom::debug {
namespace {

struct Rights {
    size_t size = CMSG_LEN(sizeof(int));
    int level = SOL_SOCKET;
    int type = SCM_RIGHTS;
    int descriptor = -1;
};

msghdr message_with(Rights& rights) {
    msghdr message{};
    message.msg_control = &rights;
    message.msg_controllen = sizeof rights;
    return message;
}

}  // namespace

// The kernel picks a name for it.
DescriptorMailbox::DescriptorMailbox() : socket_(system_call(SYS_socket, AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
    system_call(SYS_bind, socket_.descriptor(), &address_, sizeof address_.sun_family);
    system_call(SYS_getsockname, socket_.descriptor(), &address_, &address_size_);
}

File DescriptorMailbox::take() const {
    Rights rights;
    msghdr message = message_with(rights);
    system_call(SYS_recvmsg, socket_.descriptor(), &message, MSG_DONTWAIT);
    return File(rights.descriptor);
}

void DescriptorMailbox::send(int descriptor) const {
    const File sender(system_call(SYS_socket, AF_UNIX, SOCK_DGRAM, 0));
    Rights rights{.descriptor = descriptor};
    const msghdr message = message_with(rights);
    if (system_call(SYS_connect, sender.descriptor(), &address_, address_size_) == 0)
        system_call(SYS_sendmsg, sender.descriptor(), &message, MSG_DONTWAIT);
}

}  // namespace transom::debug
