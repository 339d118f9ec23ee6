# The figures that the back-propagation lecture prints. Proof-read them with:
#   nnstep check backprop backprop-lecture
I4: -0.7
I5: 0.1
I6: -0.105
O4: 0.332
O5: 0.525
O6: 0.474

Err6: 0.1311
Err5: -0.0065
Err4: -0.0087

w46: -0.261
w56: -0.138
w14: 0.192
w15: -0.306
w24: 0.4
w25: 0.1
w34: -0.508
w35: 0.194
θ6: 0.218
θ5: 0.194
θ4: -0.408
