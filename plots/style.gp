# ---- Style. Lengths are points on the page, measured from its top left corner.

ink = 0x1a1a1a
faint_ink = 0x595959
frame_colour = 0x8c8c8c
grid_colour = 0xe4e4e4
heading_colour = 0xf0f0f0
band_opacity = 0.22
doubt_opacity = 0.35
curve_width = 1.5
pixels_per_point = 3

# Okabe and Ito's colours, then Tol's: both sets stay apart for colour-blind readers.
array hues[12] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, \
                  0x222222, 0x882255, 0x999933, 0x332288, 0x888888, 0x117733]
array markers[12] = [7, 5, 9, 13, 11, 2, 6, 4, 8, 12, 10, 1]
array marker_scales[12] = [1.1, 1, 1.4, 1.4, 1.4, 1.2, 1.1, 1, 1.4, 1.4, 1.4, 1.4]
array dashes[4] = ["solid", "(7, 4)", "(9, 3, 1.5, 3)", "(1.5, 3)"]

# Viridis, for heat maps and for more curves than there are hues.
array ramp[5] = [0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725]

# Title, body, heading, small text, footnote. The page was laid out for these sizes.
array face_sizes[5] = [14, 11, 10, 10, 8.5]
array face_is_bold[5] = [1, 0, 1, 0, 0]
array face_colours[5] = [ink, ink, ink, ink, faint_ink]
