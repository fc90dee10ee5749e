/* The recent traces, as items that activate "win.open-path". */
#pragma once

#include "widgets/controls/gb-ui.h"

void gb_recent_fill_menu (GMenu *menu);
/* Hides @list if there are none. */
void gb_recent_fill_list (GtkWidget *list);
