// Passes a descriptor between two threads that have different tables of them.
#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include "support/system/file.h"

namespace transom::debug {

class DescriptorMailbox {
public:
    // For the thread that is to receive.
    DescriptorMailbox();
    // Does not wait, and drops what other processes have sent. The descriptor survives exec. Nothing can be sent later.
    File take() const;

    // For the other thread.
    void send(int descriptor) const;

private:
    File socket_;
    sockaddr_un address_{AF_UNIX};
    socklen_t address_size_ = sizeof address_;
};

}  // namespace transom::debug
