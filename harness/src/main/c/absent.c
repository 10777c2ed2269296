/* The calls for what the emulated devices lack. The real library would look behind our objects, and crash. */
#include "ibemu.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define ABSENT(name, ...)          \
    PUBLIC int name(__VA_ARGS__) { \
        return fail(EOPNOTSUPP);   \
    }

#define NO_OBJECT(type, name, ...)          \
    PUBLIC struct type *name(__VA_ARGS__) { \
        return no_object(NULL, EOPNOTSUPP); \
    }

ABSENT(ibv_attach_mcast, struct ibv_qp *qp, const union ibv_gid *gid, uint16_t lid)
ABSENT(ibv_detach_mcast, struct ibv_qp *qp, const union ibv_gid *gid, uint16_t lid)
ABSENT(ibv_query_ece, struct ibv_qp *qp, struct ibv_ece *ece)
ABSENT(ibv_set_ece, struct ibv_qp *qp, struct ibv_ece *ece)
ABSENT(ibv_resolve_eth_l2_from_gid, struct ibv_context *context, struct ibv_ah_attr *attr,
       uint8_t mac[ETHERNET_LL_SIZE], uint16_t *vlan)

NO_OBJECT(ibv_context, ibv_import_device, int fd)
NO_OBJECT(ibv_pd, ibv_import_pd, struct ibv_context *context, uint32_t handle)
NO_OBJECT(ibv_mr, ibv_import_mr, struct ibv_pd *pd, uint32_t handle)
NO_OBJECT(ibv_dm, ibv_import_dm, struct ibv_context *context, uint32_t handle)
NO_OBJECT(ibv_mr, ibv_reg_dmabuf_mr, struct ibv_pd *pd, uint64_t offset, size_t bytes, uint64_t iova, int fd,
          int access)

PUBLIC void ibv_unimport_pd(struct ibv_pd *pd) {}
PUBLIC void ibv_unimport_mr(struct ibv_mr *mr) {}

/* Only a message's last bytes are sure to land last. */
PUBLIC int ibv_query_qp_data_in_order(struct ibv_qp *qp, enum ibv_wr_opcode opcode, uint32_t flags) {
    return 0;
}
