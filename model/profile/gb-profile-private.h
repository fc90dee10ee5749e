#pragma once

#include "model/profile/gb-attributes.h"

extern const GbAttribute gb_graph_attributes[];
extern const GbAttribute gb_tab_attributes[];
