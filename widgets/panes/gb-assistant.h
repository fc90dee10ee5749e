/* The Analysis Assistant: a few sentences on a graph's table and preset. */
#pragma once

#include "model/profile/gb-plan.h"
#include "widgets/controls/gb-ui.h"

GtkWidget *gb_assistant_new (void);
/* @plan may be NULL. */
void gb_assistant_show (GtkWidget *assistant, const GbPlan *plan);
