/** QoS policy files: how OpenSM reads them, and the level that they give a query. */
@NullMarked
package io.ibemu.opensm.internal.policy;

import org.jspecify.annotations.NullMarked;
