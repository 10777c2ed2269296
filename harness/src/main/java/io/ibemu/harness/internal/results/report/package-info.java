/** Self-contained HTML reports. Nothing here is loaded unless {@code --out} is given. */
@NullMarked
package io.ibemu.harness.internal.results.report;

import org.jspecify.annotations.NullMarked;
