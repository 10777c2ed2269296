/** Reading what users type: text files, quantities with units, hostlists and near misses. */
@NullMarked
package io.ibemu.core.kapi.text;

import org.jspecify.annotations.NullMarked;
