/** What a walk over all the routes of a fabric finds. */
@NullMarked
package io.ibemu.opensm.kapi.survey;

import org.jspecify.annotations.NullMarked;
