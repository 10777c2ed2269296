/* Stands in for /dev/infiniband/rdma_cm. The real librdmacm runs on it, and the JVM gets its commands as they are. */
#include "ibemu.h"

#include <linux/netlink.h>
#include <rdma/rdma_user_cm.h>
#include <sys/socket.h>
#include <sys/stat.h>

enum { MAX_DESCRIPTORS = 1 << 20 };

/* By descriptor. The inode tells whether that has since been closed, and given to another file. */
static struct { _Atomic uint32_t handle, inode; } channels[MAX_DESCRIPTORS];

/* 0 for any other descriptor. */
static uint32_t channel_of(int fd) {
    uint32_t handle = fd >= 0 && fd < MAX_DESCRIPTORS ? channels[fd].handle : 0;
    return handle && channels[fd].inode == inode_of(fd) ? handle : 0;
}

int open_cm(void) {
    const char *host = host_name();
    uint32_t handle;
    int fd = open_event_socket(&handle);
    if (fd < 0)
        return -1;
    int error = fd < MAX_DESCRIPTORS ? CALL(OPEN_CM, WITH(handle), .in = host, .in_bytes = strlen(host)) : EMFILE;
    if (error) {
        close(fd);
        errno = error;
        return -1;
    }
    channels[fd].inode = inode_of(fd);
    channels[fd].handle = handle;
    return fd;
}

/* Each command has at most one pointer, in its first or second word. */
static int command(int fd, uint32_t channel, const struct rdma_ucm_cmd_hdr *header, size_t bytes) {
    uint64_t words[2] = {0}, option = 0;
    if (bytes < sizeof *header || bytes - sizeof *header < header->in)
        return errno = EINVAL, -1;
    memcpy(words, header + 1, header->in < sizeof words ? header->in : sizeof words);
    void *pointer = (void *)(uintptr_t)words[header->cmd == RDMA_USER_CM_CMD_CREATE_ID];
    if (header->cmd == RDMA_USER_CM_CMD_GET_EVENT)
        return get_event(fd, channel, pointer, header->out);
    if (header->cmd == RDMA_USER_CM_CMD_SET_OPTION && header->in >= sizeof(struct rdma_ucm_set_option)) {
        uint32_t option_bytes = ((const struct rdma_ucm_set_option *)(header + 1))->optlen;
        if (pointer && option_bytes <= sizeof option)
            memcpy(&option, pointer, option_bytes);
    }
    return CALL(CM_COMMAND, WITH(channel, header->cmd, option), .in = header + 1, .in_bytes = header->in,
                .out = header->out ? pointer : NULL, .out_bytes = header->out)
               ? -1
               : 0;
}

PUBLIC ssize_t write(int fd, const void *data, size_t bytes) {
    uint32_t channel = channel_of(fd);
    return !channel ? NEXT(write)(fd, data, bytes) : command(fd, channel, data, bytes) ? -1 : (ssize_t)bytes;
}

/* librdmacm checks that it has opened a character device. */
#define AS_DEVICE(name, parameters, ...)                   \
    PUBLIC int name parameters {                           \
        int result = NEXT(name)(__VA_ARGS__);              \
        if (!result && channel_of(fd))                     \
            status->st_mode = S_IFCHR | S_IRUSR | S_IWUSR; \
        return result;                                     \
    }
AS_DEVICE(fstat, (int fd, struct stat *status), fd, status)
AS_DEVICE(fstat64, (int fd, struct stat64 *status), fd, status)
AS_DEVICE(__fxstat, (int version, int fd, struct stat *status), version, fd, status)
AS_DEVICE(__fxstat64, (int version, int fd, struct stat64 *status), version, fd, status)

/* Where the machine has RDMA of its own, netlink would lead librdmacm there. */
PUBLIC int socket(int domain, int type, int protocol) {
    if (domain == AF_NETLINK && protocol == NETLINK_RDMA)
        return errno = EPROTONOSUPPORT, -1;
    return NEXT(socket)(domain, type, protocol);
}
