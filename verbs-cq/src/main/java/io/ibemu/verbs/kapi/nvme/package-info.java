/** NVMe over Fabrics as the block layer sees it. */
@NullMarked
package io.ibemu.verbs.kapi.nvme;

import org.jspecify.annotations.NullMarked;
