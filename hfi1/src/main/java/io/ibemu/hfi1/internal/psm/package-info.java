/** Messages over Omni-Path in the manner of PSM2: a process sends by PIO and SDMA from its own context, with no QPs. */
@NullMarked
package io.ibemu.hfi1.internal.psm;

import org.jspecify.annotations.NullMarked;
