/** What an adapter's driver implements, and what it gets in return. */
@NullMarked
package io.ibemu.verbs.kapi.provider;

import org.jspecify.annotations.NullMarked;
