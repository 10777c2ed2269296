/** The second stage: brings a planned cluster up, with its subnet manager, its wire, its hosts and its faults. */
@NullMarked
package io.ibemu.harness.internal.cluster;

import org.jspecify.annotations.NullMarked;
