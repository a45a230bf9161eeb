#include "core/OptionRows.h"

namespace headroom::optionrows {

using enum OptionType;
using enum TaskKind;

Rows image()
{
    return {
        {.name = "image_size",
         .type = Integer,
         .label = "Image size",
         .help = "Images are stretched to a square of this many pixels a side. auto keeps their proportions, and "
                 "shrinks them to the model's own number of pixels if they have more.",
         .minimum = 32,
         .maximum = 16'384,
         .allowsAuto = true,
         .tasks = {ImageSegmentation}},
        {.name = "ignore_index",
         .type = Integer,
         .label = "Ignored value",
         .help = "Pixels with this value in a mask are neither learned from nor scored; a negative one is none. auto "
                 "is any class named void, unlabelled or ignore, and 255 unless it is plainly a class, as in masks of "
                 "only 0 and 255.",
         .minimum = -1000,
         .maximum = 0xFFFFFF,
         .allowsAuto = true,
         .inForm = false,
         .tasks = {ImageSegmentation}},
        {.name = "reduce_labels",
         .type = Flag,
         .label = "Reduce labels",
         .help = "The value 0 in a mask is ignored, and 1 is the first class, as in ADE20K. auto is off in training, "
                 "and follows a trained model.",
         .allowsAuto = true,
         .inForm = false,
         .tasks = {ImageSegmentation}},
        {.name = "class_names",
         .type = Path,
         .label = "Class names",
         .help = "A file that names the masks' values or colours. Unset, one such as classes.txt or id2label.json is "
                 "looked for beside the data.",
         .inForm = false,
         .tasks = {ImageSegmentation}},
    };
}

} // namespace headroom::optionrows
