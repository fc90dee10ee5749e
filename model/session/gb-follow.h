/* Follows waits from one thread to another. Each function opens a new tab, from which Back leads to @from. */
#pragma once

#include "model/session/gb-focus.h"
#include "model/session/gb-workspace.h"

/* The wait chain over the selected time, else the focused wait, else the visible time. With no focused
 * thread, it is about the one whose wait fits that time best. Of a wait at which a chain ends, it shows the
 * stacks; NULL if @from does so already. */
GbTab *gb_follow_why (GbWorkspace *workspace, GbTab *from, const GbFocus *focus);
/* The thread that ended the focused wait, over that wait. There must be one. */
GbTab *gb_follow_waker (GbWorkspace *workspace, GbTab *from, const GbFocus *focus);
/* The sampled stacks of the focused thread, over the selected rows. */
GbTab *gb_follow_samples (GbWorkspace *workspace, GbTab *from, const GbFocus *focus);

/* Makes current the tab that @tab was opened from, and closes @tab unless the user has changed it. */
void gb_follow_back (GbWorkspace *workspace, GbTab *tab);
gboolean gb_follow_can_go_back (GbWorkspace *workspace, GbTab *tab);
