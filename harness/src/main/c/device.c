/* The devices of the process's host, their contexts, and what can be asked of them. */
#include "ibemu.h"

#undef ibv_query_port

enum { MAX_DEVICES = 256, ONLY_PORT = 1 };

/* A device lasts as long as the process, since librdmacm knows it by its address. */
struct device {
    struct ibv_device ibv;
    char no_provider[256]; /* libmlx5 and its like look here for their own */
    struct device_entry entry;
    struct device *next;
};

struct context {
    uint32_t handle, events;
    unsigned epoch;
    struct verbs_context verbs;
};

static _Atomic(struct device *) devices;

static const struct device_entry *entry_of(struct ibv_device *device) {
    return &OWNER(device, struct device, ibv)->entry;
}

static struct context *own(struct ibv_context *context) {
    return OWNER(context, struct context, verbs.context);
}

int get_device(unsigned place, struct device_entry *entry) {
    const char *host = host_name();
    return call_alone(
        &(struct call){.verb = GET_DEVICE, WITH(place), .in = host, .in_bytes = strlen(host), OUT(entry)});
}

static struct ibv_device *device_of(const struct device_entry *entry) {
    for (struct device *known = devices; known; known = known->next)
        if (known->entry.index == entry->index)
            return &known->ibv;
    struct device *device = calloc(1, sizeof *device);
    if (!device)
        return NULL;
    struct ibv_device *ibv = &device->ibv;
    device->entry = *entry;
    ibv->node_type = IBV_NODE_CA;
    ibv->transport_type = IBV_TRANSPORT_IB;
    strcpy(ibv->name, entry->name);
    snprintf(ibv->dev_name, sizeof ibv->dev_name, "uverbs%u", entry->index);
    snprintf(ibv->dev_path, sizeof ibv->dev_path, "/sys/class/infiniband_verbs/uverbs%u", entry->index);
    snprintf(ibv->ibdev_path, sizeof ibv->ibdev_path, "%s/host%u/sys/class/infiniband/%s", cluster_folder(),
             entry->host, entry->name);
    while (!atomic_compare_exchange_weak(&devices, &device->next, device)) {
    }
    return ibv;
}

PUBLIC struct ibv_device **ibv_get_device_list(int *count) {
    struct ibv_device **list = calloc(MAX_DEVICES + 1, sizeof *list);
    struct device_entry entry;
    int found = 0, error = 0;
    while (list && found < MAX_DEVICES && !(error = get_device(found, &entry)) && (list[found] = device_of(&entry)))
        found++;
    if (count)
        *count = found;
    return error && error != ENOENT ? no_object(list, error) : list;
}

PUBLIC void ibv_free_device_list(struct ibv_device **list) {
    free(list);
}

PUBLIC __be64 ibv_get_device_guid(struct ibv_device *device) {
    return entry_of(device)->guid;
}

PUBLIC int ibv_get_device_index(struct ibv_device *device) {
    return entry_of(device)->index;
}

static int connect_context(struct context *context) {
    struct ibv_context *ibv = &context->verbs.context;
    int fd = open_event_socket(&context->events);
    if (fd < 0)
        return errno;
    int error = CALL(OPEN_DEVICE, WITH(entry_of(ibv->device)->index, context->events), OUT(&context->handle));
    if (error) {
        close(fd);
        return error;
    }
    ibv->async_fd = ibv->cmd_fd = fd;
    context->epoch = epoch;
    return 0;
}

/* A forked child may go on with its parent's context, though not with what was made in it. */
uint32_t context_handle(struct ibv_context *ibv) {
    struct context *context = own(ibv);
    pthread_mutex_lock(&ibv->mutex);
    int inherited = ibv->async_fd;
    if (context->epoch != epoch && !connect_context(context))
        close(inherited);
    uint32_t handle = context->handle;
    pthread_mutex_unlock(&ibv->mutex);
    return handle;
}

static int query_port(struct ibv_context *context, uint8_t port, struct ibv_port_attr *attr, size_t bytes) {
    memset(attr, 0, bytes);
    return CALL(QUERY_PORT, WITH(context_handle(context), port), .out = attr, .out_bytes = bytes);
}

static int query_device_ex(struct ibv_context *context, const struct ibv_query_device_ex_input *input,
                           struct ibv_device_attr_ex *attr, size_t bytes) {
    (void)input;
    memset(attr, 0, bytes);
    if (bytes >= offsetof(struct ibv_device_attr_ex, phys_port_cnt_ex) + sizeof attr->phys_port_cnt_ex)
        attr->phys_port_cnt_ex = ONLY_PORT;
    return ibv_query_device(context, &attr->orig_attr);
}

/* The headers' inline functions give EOPNOTSUPP for each operation that is left out here. */
PUBLIC struct ibv_context *ibv_open_device(struct ibv_device *device) {
    struct context *context = calloc(1, sizeof *context);
    if (!context)
        return NULL;
    context->verbs = (struct verbs_context){
        .query_port = query_port,
        .query_device_ex = query_device_ex,
        .create_cq_ex = create_cq_ex,
        .create_qp_ex = create_qp_ex,
        .sz = sizeof context->verbs,
        .context = {.device = device,
                    .ops = {.poll_cq = poll_cq,
                            .req_notify_cq = req_notify_cq,
                            .post_send = post_send,
                            .post_recv = post_recv,
                            .post_srq_recv = post_srq_recv},
                    .num_comp_vectors = COMP_VECTORS,
                    .mutex = PTHREAD_MUTEX_INITIALIZER,
                    .abi_compat = __VERBS_ABI_IS_EXTENDED},
    };
    int error = connect_context(context);
    return error ? no_object(context, error) : &context->verbs.context;
}

PUBLIC int ibv_close_device(struct ibv_context *context) {
    if (own(context)->epoch == epoch)
        CALL(DESTROY, WITH(own(context)->handle));
    close(context->async_fd);
    free(own(context));
    return 0;
}

PUBLIC int ibv_get_async_event(struct ibv_context *context, struct ibv_async_event *event) {
    context_handle(context);
    return get_event(context->async_fd, own(context)->events, event, sizeof *event);
}

PUBLIC int ibv_query_device(struct ibv_context *context, struct ibv_device_attr *attr) {
    return CALL(QUERY_DEVICE, WITH(context_handle(context)), OUT(attr));
}

/* A caller of this symbol may know only the older, shorter structure. */
PUBLIC int ibv_query_port(struct ibv_context *context, uint8_t port, struct _compat_ibv_port_attr *attr) {
    return query_port(context, port, (struct ibv_port_attr *)attr, offsetof(struct ibv_port_attr, port_cap_flags2));
}

PUBLIC int _ibv_query_gid_ex(struct ibv_context *context, uint32_t port, uint32_t index, struct ibv_gid_entry *entry,
                             uint32_t flags, size_t bytes) {
    if (flags || bytes < sizeof *entry)
        return fail(EINVAL);
    *entry = (struct ibv_gid_entry){.gid_index = index, .port_num = port, .gid_type = IBV_GID_TYPE_IB};
    return CALL(QUERY_GID, WITH(context_handle(context), port, index), OUT(&entry->gid));
}

PUBLIC ssize_t _ibv_query_gid_table(struct ibv_context *context, struct ibv_gid_entry *entries, size_t room,
                                    uint32_t flags, size_t bytes) {
    int error = room ? _ibv_query_gid_ex(context, ONLY_PORT, 0, entries, flags, bytes) : EINVAL;
    return error ? -error : 1;
}

/* An empty entry of the table reads as zeros. */
PUBLIC int ibv_query_gid(struct ibv_context *context, uint8_t port, int index, union ibv_gid *gid) {
    struct ibv_gid_entry entry;
    int error = _ibv_query_gid_ex(context, port, index, &entry, 0, sizeof entry);
    *gid = entry.gid;
    return error && error != ENODATA ? -1 : 0;
}

/* A private call, which ibv_devinfo and pyverbs make. Type 0 is InfiniBand's. */
PUBLIC int ibv_query_gid_type(struct ibv_context *context, uint8_t port, unsigned index, int *type) {
    *type = 0;
    return ibv_query_gid(context, port, index, &(union ibv_gid){0});
}

PUBLIC int ibv_query_pkey(struct ibv_context *context, uint8_t port, int index, __be16 *pkey) {
    return CALL(QUERY_PKEY, WITH(context_handle(context), port, (uint32_t)index), OUT(pkey)) ? -1 : 0;
}

PUBLIC int ibv_get_pkey_index(struct ibv_context *context, uint8_t port, __be16 wanted) {
    __be16 pkey;
    for (int index = 0; !ibv_query_pkey(context, port, index, &pkey); index++)
        if (pkey == wanted)
            return index;
    return -1;
}
