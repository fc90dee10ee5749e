#pragma once

#include "import/formats/procmon/gb-pml-meaning.h"

void gb_pml_interpret_registry (const GbPmlEvent *event, GbCursor *request, GbPmlMeaning *meaning);
