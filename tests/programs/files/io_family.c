/* Structures reach the kernel intact in sockets, netlink, inotify, System V and POSIX IPC, and file locks. */
#include <fcntl.h>
#include <linux/openat2.h>
#include <linux/rtnetlink.h>
#include <mqueue.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>

#include "check.h"

static void passed_descriptor(void) {
    int pair[2], ends[2];
    char byte = 'x';
    struct {
        struct cmsghdr header;
        int descriptor;
    } control = {{CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS}};
    struct msghdr message = {.msg_iov = &(struct iovec){&byte, 1},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    EXPECT(socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0 && pipe(ends) == 0);
    control.descriptor = ends[1];
    EXPECT(sendmsg(pair[0], &message, 0) == 1 && recvmsg(pair[1], &message, 0) == 1);
    EXPECT(control.descriptor > ends[1] && write(control.descriptor, "y", 1) == 1);
    EXPECT(read(ends[0], &byte, 1) == 1 && byte == 'y');
}

static void loopback_link(void) {
    struct {
        struct nlmsghdr header;
        struct ifinfomsg link;
        char attributes[8192];
    } message = {{NLMSG_LENGTH(sizeof(struct ifinfomsg)), RTM_GETLINK, NLM_F_REQUEST}, {.ifi_index = 1}};
    int route = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
    EXPECT(send(route, &message, message.header.nlmsg_len, 0) > 0 && recv(route, &message, sizeof message, 0) > 0);
    EXPECT(message.header.nlmsg_type == RTM_NEWLINK && message.link.ifi_index == 1);
}

static void semaphores(void) {
    struct {
        struct semid_ds status;
        long canary;
    } out = {.canary = 77};
    int set = semget(IPC_PRIVATE, 3, 0600);
    EXPECT_EQUAL(semop(set, &(struct sembuf){2, 5, 0}, 1), 0);
    EXPECT_EQUAL(semctl(set, 2, GETVAL), 5);
    EXPECT_EQUAL(semctl(set, 0, IPC_STAT, &out.status), 0);
    EXPECT(out.status.sem_nsems == 3 && out.canary == 77);
    EXPECT(labs(out.status.sem_otime - time(NULL)) < 600 && labs(out.status.sem_ctime - time(NULL)) < 600);
    out.status.sem_perm.mode = 0640;
    EXPECT(semctl(set, 0, IPC_SET, &out.status) == 0 && semctl(set, 0, IPC_STAT, &out.status) == 0);
    EXPECT_EQUAL(out.status.sem_perm.mode, 0640);
    EXPECT_EQUAL(semctl(set, 0, IPC_RMID), 0);
}

static void queues(void) {
    struct {
        long type;
        char text[8];
    } message = {4, "hello"};
    struct msqid_ds status;
    int queue = msgget(IPC_PRIVATE, 0600);
    EXPECT(msgsnd(queue, &message, 6, 0) == 0 && msgctl(queue, IPC_STAT, &status) == 0);
    EXPECT(status.msg_qnum == 1 && status.msg_lspid == getpid());
    EXPECT(msgrcv(queue, &message, 8, 4, 0) == 6 && msgctl(queue, IPC_RMID, NULL) == 0);

    char name[32];
    unsigned priority;
    sprintf(name, "/io-family-%d", getpid());
    mqd_t posix = mq_open(name, O_RDWR | O_CREAT, 0600, &(struct mq_attr){.mq_maxmsg = 1, .mq_msgsize = 8});
    EXPECT(mq_unlink(name) == 0 && mq_send(posix, "abc", 3, 9) == 0);
    EXPECT(mq_receive(posix, message.text, 8, &priority) == 3 && priority == 9);
}

static void files(void) {
    char folder[] = "/tmp/io-XXXXXX";
    struct {
        struct inotify_event event;
        char name[32];
    } note;
    int watcher = inotify_init1(0);
    EXPECT(mkdtemp(folder) && chdir(folder) == 0 && inotify_add_watch(watcher, folder, IN_CREATE) > 0);
    int file = open("file", O_RDWR | O_CREAT | O_NOFOLLOW | O_APPEND, 0600);
    EXPECT(read(watcher, &note, sizeof note) > 0 && !strcmp(note.name, "file"));
    EXPECT_EQUAL(fcntl(file, F_GETFL) & (O_ACCMODE | O_NOFOLLOW | O_APPEND | O_DIRECTORY),
                 O_RDWR | O_NOFOLLOW | O_APPEND);

    struct flock lock = {F_WRLCK, SEEK_SET, 10, 20}, found = {F_RDLCK};
    EXPECT(fcntl(file, F_OFD_SETLK, &lock) == 0 && fcntl(open("file", O_RDWR), F_OFD_GETLK, &found) == 0);
    EXPECT(found.l_type == F_WRLCK && found.l_start == 10 && found.l_len == 20);

    struct open_how how = {.resolve = RESOLVE_NO_SYMLINKS};
    EXPECT_EQUAL(symlink("file", "link"), 0);
    EXPECT_ERROR(open("link", O_RDONLY | O_NOFOLLOW), ELOOP);
    EXPECT_ERROR(open("file", O_RDONLY | O_DIRECTORY), ENOTDIR);
    EXPECT_ERROR(syscall(SYS_openat2, AT_FDCWD, "link", &how, sizeof how), ELOOP);
    EXPECT_ERROR(syscall(SYS_fstat, AT_FDCWD, &(struct stat){0}), EBADF);
    EXPECT(unlink("link") + unlink("file") + rmdir(folder) == 0);
}

int main(void) {
    passed_descriptor();
    loopback_link();
    semaphores();
    queues();
    files();
    return verdict();
}
