"""ResNet-18, with weights that are downloaded."""

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn


class Residual(nn.Module):
    def __init__(self, before: int, after: int) -> None:
        super().__init__()
        stride = 1 if before == after else 2
        self.conv1, self.bn1 = (
            nn.Conv2d(before, after, 3, stride, 1, bias=False),
            nn.BatchNorm2d(after),
        )
        self.conv2, self.bn2 = nn.Conv2d(after, after, 3, 1, 1, bias=False), nn.BatchNorm2d(after)
        shortcut = (
            [nn.Conv2d(before, after, 1, 2, bias=False), nn.BatchNorm2d(after)]
            if stride == 2
            else []
        )
        self.downsample = nn.Sequential(*shortcut)

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_()))
        y += self.downsample(x)
        return y.relu_()


def resnet18_model() -> nn.Module:
    model = nn.Sequential()
    model.conv1, model.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
    model.relu, model.pool = nn.ReLU(inplace=True), nn.MaxPool2d(3, 2, 1)
    for i, (before, after) in enumerate(((64, 64), (64, 128), (128, 256), (256, 512)), 1):
        model.add_module(
            f"layer{i}", nn.Sequential(Residual(before, after), Residual(after, after))
        )
    model.mean, model.flat, model.fc = nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, 1000)
    model.load_state_dict(load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors")))
    return model
