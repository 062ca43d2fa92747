/** The steps of the build that only the code knows. Nothing here runs once qferry is installed. */
@NullMarked
package org.qferry.cli.packaging;

import org.jspecify.annotations.NullMarked;
