/** What a plug-in that adjusts PathRecords is given, and what it gives back. */
@NullMarked
package io.ibemu.opensm.paths;

import org.jspecify.annotations.NullMarked;
