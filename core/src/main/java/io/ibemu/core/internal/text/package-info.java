/** Scanning and ordering the words of topology files and names. */
@NullMarked
package io.ibemu.core.internal.text;

import org.jspecify.annotations.NullMarked;
