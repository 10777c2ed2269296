/** What the plug-ins of all modules have in common: settings of their own, and figures to show. */
@NullMarked
package io.ibemu.core.plugin;

import org.jspecify.annotations.NullMarked;
