/* Address handles. */
#include "ibemu.h"

PUBLIC struct ibv_ah *ibv_create_ah(struct ibv_pd *pd, struct ibv_ah_attr *attr) {
    struct ibv_ah *ah = malloc(sizeof *ah);
    if (!ah)
        return NULL;
    *ah = (struct ibv_ah){.context = pd->context, .pd = pd};
    return CALL(CREATE_AH, WITH(pd->handle), IN(attr), OUT(&ah->handle)) ? no_object(ah, errno) : ah;
}

PUBLIC int ibv_destroy_ah(struct ibv_ah *ah) {
    return destroy(ah, ah->handle);
}

/* The real pair would do, but some distributions bind their inner calls past a preload. A port has one GID. */
PUBLIC int ibv_init_ah_from_wc(struct ibv_context *context, uint8_t port, struct ibv_wc *wc, struct ibv_grh *grh,
                               struct ibv_ah_attr *attr) {
    (void)context;
    *attr = (struct ibv_ah_attr){.dlid = wc->slid, .sl = wc->sl, .port_num = port};
    if (wc->wc_flags & IBV_WC_GRH) {
        attr->is_global = 1;
        attr->grh.hop_limit = UINT8_MAX;
        memcpy(&attr->grh.dgid, (char *)grh + offsetof(struct ibv_grh, sgid), sizeof attr->grh.dgid);
    }
    return 0;
}

PUBLIC struct ibv_ah *ibv_create_ah_from_wc(struct ibv_pd *pd, struct ibv_wc *wc, struct ibv_grh *grh, uint8_t port) {
    struct ibv_ah_attr attr;
    ibv_init_ah_from_wc(pd->context, port, wc, grh, &attr);
    return ibv_create_ah(pd, &attr);
}
