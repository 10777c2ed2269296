/** PSM as an MPI library sees it. All of it belongs to the host loop. */
@NullMarked
package io.ibemu.hfi1.kapi.psm;

import org.jspecify.annotations.NullMarked;
