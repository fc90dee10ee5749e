/* What a recording shows when the user has no tabs for it: the first of a list of views that it has rows
 * for. A set also gets the leading graph that each of its files would have by itself. */
#pragma once

#include "model/session/gb-workspace.h"

void gb_first_view_open (GbWorkspace *workspace);
/* Gives the current tab of a set the graphs that it lacks for the files from @first_file on. */
void gb_first_view_add_files (GbWorkspace *workspace, guint first_file);
