from .clusters import cluster_variables as cluster_variables
from .discriminant import lda as lda
from .fourier import fourier_features as fourier_features
from .haar import haar_features as haar_features
from .kernel import kernel_pca as kernel_pca
from .principal import pca as pca
from .pursuit import projection_pursuit as projection_pursuit
