/* The details of one module's symbols: the result of the search, what to do about it, and where it looked. */
#pragma once

#include "model/trace/gb-code-module.h"
#include "widgets/controls/gb-ui.h"

/* @n_samples is the whole trace's. */
GtkWidget *gb_symbol_details_new (const GbCodeModule *module, guint32 n_samples);
/* "12.50 %" */
char *gb_symbol_details_format_share (const GbCodeModule *module, guint32 n_samples);
/* A label for text from a trace. */
void gb_symbol_details_set_text (GtkWidget *label, const char *text);
