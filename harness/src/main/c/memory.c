/* Protection domains and memory regions. */
#include "ibemu.h"

#include <inttypes.h>

#undef ibv_reg_mr
#undef ibv_reg_mr_iova

struct mr {
    struct ibv_mr ibv;
    uint64_t iova;
    unsigned access;
};

PUBLIC struct ibv_pd *ibv_alloc_pd(struct ibv_context *context) {
    struct ibv_pd *pd = calloc(1, sizeof *pd);
    if (!pd)
        return NULL;
    pd->context = context;
    return CALL(ALLOC_PD, WITH(context_handle(context)), OUT(&pd->handle)) ? no_object(pd, errno) : pd;
}

PUBLIC int ibv_dealloc_pd(struct ibv_pd *pd) {
    return destroy(pd, pd->handle);
}

/* Whether the kernel could pin a range. Only its own process may be sure to see that. */
static bool is_mapped(uintptr_t from, size_t bytes, bool writable) {
    uintptr_t to = from + bytes, start, end;
    char rights[5];
    FILE *maps = to < from ? NULL : fopen("/proc/thread-self/maps", "re");
    if (!maps)
        return false;
    while (from < to && fscanf(maps, "%" SCNxPTR "-%" SCNxPTR " %4s%*[^\n]", &start, &end, rights) == 3 &&
           start <= from)
        if (from < end && rights[0] == 'r' && (!writable || rights[1] == 'w'))
            from = end;
    fclose(maps);
    return from >= to;
}

/* With a handle, it takes the place and the keys of that region. */
static int register_region(struct mr *mr) {
    struct ibv_mr *ibv = &mr->ibv;
    uintptr_t address = (uintptr_t)ibv->addr;
    bool mapped = is_mapped(address, ibv->length, mr->access & IBV_ACCESS_LOCAL_WRITE);
    struct {
        uint32_t handle, lkey, rkey;
    } made;
    int error = CALL(REG_MR, WITH(ibv->pd->handle, ibv->handle, address, ibv->length, mr->iova, mr->access, mapped),
                     OUT(&made));
    if (!error) {
        ibv->handle = made.handle;
        ibv->lkey = made.lkey;
        ibv->rkey = made.rkey;
    }
    return error;
}

PUBLIC struct ibv_mr *ibv_reg_mr_iova2(struct ibv_pd *pd, void *addr, size_t length, uint64_t iova, unsigned access) {
    struct mr *mr = malloc(sizeof *mr);
    if (!mr)
        return NULL;
    *mr = (struct mr){{.context = pd->context, .pd = pd, .addr = addr, .length = length}, iova, access};
    return register_region(mr) ? no_object(mr, errno) : &mr->ibv;
}

PUBLIC struct ibv_mr *ibv_reg_mr_iova(struct ibv_pd *pd, void *addr, size_t length, uint64_t iova, int access) {
    return ibv_reg_mr_iova2(pd, addr, length, iova, access);
}

PUBLIC struct ibv_mr *ibv_reg_mr(struct ibv_pd *pd, void *addr, size_t length, int access) {
    return ibv_reg_mr_iova2(pd, addr, length, (uintptr_t)addr, access);
}

PUBLIC int ibv_rereg_mr(struct ibv_mr *ibv, int flags, struct ibv_pd *pd, void *addr, size_t length, int access) {
    struct mr *mr = OWNER(ibv, struct mr, ibv), changed = *mr;
    if (flags & IBV_REREG_MR_CHANGE_TRANSLATION) {
        changed.ibv.addr = addr;
        changed.ibv.length = length;
        changed.iova = (uintptr_t)addr;
    }
    if (flags & IBV_REREG_MR_CHANGE_PD)
        changed.ibv.pd = pd;
    if (flags & IBV_REREG_MR_CHANGE_ACCESS)
        changed.access = access;
    if (flags & ~IBV_REREG_MR_FLAGS_SUPPORTED ? fail(EINVAL) : register_region(&changed))
        return IBV_REREG_MR_ERR_INPUT;
    *mr = changed;
    return 0;
}

PUBLIC int ibv_dereg_mr(struct ibv_mr *mr) {
    return destroy(mr, mr->handle);
}

/* A region stays with the process that registered it, whatever that forks. */
PUBLIC int ibv_fork_init(void) {
    return 0;
}

PUBLIC enum ibv_fork_status ibv_is_fork_initialized(void) {
    return IBV_FORK_UNNEEDED;
}
